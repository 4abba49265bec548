"""The routes, a module for each page of the app. Those under /app serve the app alone, and may change."""
