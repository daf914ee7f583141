export { handleGit as GET, handleGit as POST } from "@/lib/api/git/handle-git";
