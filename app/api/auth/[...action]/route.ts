export { handleAuth as GET, handleAuth as POST } from "@/lib/api/auth";
