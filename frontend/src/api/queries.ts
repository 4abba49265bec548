import useSWR from "swr";
import { api, body } from "./client";

export const useAccess = () => useSWR("access", () => body(api.POST("/app/access")), { revalidateIfStale: false });

export const useUploadLimit = () => useAccess().data?.upload_limit ?? 0;

export const useDocuments = () => useSWR("documents", () => body(api.GET("/documents")));

export const useConversations = () => useSWR("conversations", () => body(api.GET("/app/conversations")));

export const useDefinitions = () =>
  useSWR("definitions", () => body(api.GET("/definitions", { params: { query: { built_in: true } } })));
