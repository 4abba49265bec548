"""Train the excerpt planner on FinQA, ConvFinQA and TAT-QA."""
