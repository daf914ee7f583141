export { handleMcp as DELETE, handleMcp as GET, handleMcp as POST } from "@/lib/api/mcp/handle-mcp";
