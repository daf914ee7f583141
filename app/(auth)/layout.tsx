import type { ReactNode } from "react";
import { Logo } from "@/components/frame/logo";

export default function AuthLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="flex min-h-dvh justify-center bg-frame px-5 pt-[14dvh] pb-10">
      <div className="w-full max-w-84">
        <Logo className="mx-auto mb-6 size-10" />
        {children}
      </div>
    </main>
  );
}
