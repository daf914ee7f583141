import type { ReactNode } from "react";
import { signInAtAction } from "@/app/(auth)/sign-in/actions";
import { Button } from "@/components/ui/button";
import { signInProviders } from "@/lib/access/sign-in-providers";

export function ProviderButtons({ next }: { next: string }): ReactNode {
  const providers = signInProviders();
  if (providers.length === 0) {
    return null;
  }
  return (
    <>
      {providers.map(({ id, name }) => (
        <form key={id} action={signInAtAction} className="mb-2">
          <input type="hidden" name="provider" value={id} />
          <input type="hidden" name="next" value={next} />
          <Button type="submit" className="w-full">
            Continue with {name}
          </Button>
        </form>
      ))}
      <p className="my-5 flex items-center gap-3 text-muted text-xs before:grow before:border-t after:grow after:border-t">
        or with a password
      </p>
    </>
  );
}
