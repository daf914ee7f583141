"use client";

import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { toast } from "sonner";
import { useRefusal } from "@/components/api/actor";
import type { Permission } from "@/lib/access/roles";
import { Link } from "./link";

const variants = {
  primary: "border-transparent bg-accent-solid text-on-solid hover:brightness-95",
  secondary: "border-line-strong bg-overlay text-fg hover:bg-hover",
  ghost: "border-transparent text-muted hover:bg-hover hover:text-fg",
  danger: "border-transparent bg-danger-solid text-on-solid hover:brightness-95",
};

const sizes = { md: "px-3 md:h-8", sm: "px-2.5 md:h-7", icon: "w-11 md:size-7" };

type Shared = {
  variant?: keyof typeof variants;
  /** `icon` needs an `aria-label`. */
  size?: keyof typeof sizes;
  /** Without it the button is disabled, and says which role it needs when it is hovered or pressed. */
  permission?: Permission;
  /** Disables it as a missing permission does, for a reason other than a role. */
  refusal?: string | null | undefined;
  className?: string;
};

function look({ variant = "secondary", size = "md", className }: Shared): string {
  return clsx(
    "inline-flex h-11 shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium transition-colors",
    "disabled:pointer-events-none disabled:opacity-50 aria-disabled:cursor-not-allowed aria-disabled:opacity-60",
    variants[variant],
    sizes[size],
    className,
  );
}

export type ButtonProps = ComponentProps<"button"> & Shared & { pending?: boolean };

export function Button({ variant, size, permission, pending, className, children, ...rest }: ButtonProps): ReactNode {
  const { refusal: given, ...props } = rest;
  const missingRole = useRefusal(permission);
  const refusal = given ?? missingRole;

  function hold(event: MouseEvent): void {
    event.preventDefault();
    if (refusal) {
      toast(refusal, { id: refusal });
    }
  }

  // `aria-disabled` keeps the focus on the button, where `disabled` would drop it.
  const held = pending || refusal ? { "aria-disabled": true, title: refusal, onClick: hold } : {};
  return (
    <button
      type="button"
      {...props}
      {...held}
      className={clsx(look({ variant, size, className }), pending && "[&>svg~svg]:hidden")}
    >
      {pending && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

type ButtonLinkProps = Shared & { href: string; "aria-label"?: string; children: ReactNode };

export function ButtonLink({ href, variant, size, permission, className, ...rest }: ButtonLinkProps): ReactNode {
  const { refusal: given, ...props } = rest;
  const missingRole = useRefusal(permission);
  const refusal = given ?? missingRole;
  if (refusal) {
    return <Button variant={variant} size={size} refusal={refusal} className={className} {...props} />;
  }
  return <Link href={href} className={look({ variant, size, className })} {...props} />;
}

type DownloadLinkProps = ComponentProps<"a"> & Omit<Shared, "permission" | "refusal">;

/** A plain link, since a file is not a page for Next to go to. */
export function DownloadLink({ variant, size, className, ...props }: DownloadLinkProps): ReactNode {
  return <a download className={look({ variant, size, className })} {...props} />;
}
