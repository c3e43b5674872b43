export { Api, ApiError, type Operation } from "./client";
export * from "./creation";
export * from "./hooks";
