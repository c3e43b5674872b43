export { Api, ApiError, type Operation } from "./client";
export * from "./hooks";
