"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "./button";

export type DialogProps = {
  title: string;
  description?: ReactNode;
  /** A button that opens it. Without one, give `open`. */
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  wide?: boolean;
  children: ReactNode;
};

/** Focus on the first field would raise a keyboard over the sheet before it has been read. */
function spareTouchKeyboard(event: Event): void {
  if (matchMedia("(pointer: coarse)").matches && event.target instanceof HTMLElement) {
    event.preventDefault();
    event.target.focus();
  }
}

/** A bottom sheet on a phone. Its children are mounted only while it is open, so each opening starts afresh. */
export function Dialog({ title, description, trigger, wide, children, ...state }: DialogProps): ReactNode {
  return (
    <Primitive.Root {...state}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-50 flex animate-appear items-end justify-center bg-scrim md:items-start md:pt-[10dvh]">
          <Primitive.Content
            {...(description ? {} : { "aria-describedby": undefined })}
            onOpenAutoFocus={spareTouchKeyboard}
            // A stray click must not throw away a half-filled form.
            onInteractOutside={(event) => event.preventDefault()}
            className={clsx(
              "overlay relative max-h-[92dvh] w-full animate-rise overflow-y-auto overscroll-contain rounded-t-2xl p-5",
              "pb-[max(1.25rem,env(safe-area-inset-bottom))] md:max-h-[84dvh] md:rounded-xl",
              wide ? "md:max-w-2xl" : "md:max-w-md",
            )}
          >
            <div className="mb-4 space-y-1 pr-8">
              <Primitive.Title className="font-semibold text-lg tracking-tight">{title}</Primitive.Title>
              {description && <Primitive.Description className="text-muted">{description}</Primitive.Description>}
            </div>
            {children}
            <Primitive.Close asChild>
              <Button
                variant="ghost"
                size="icon"
                aria-label="Close"
                className="absolute top-2.5 right-2 md:top-4.5 md:right-4"
              >
                <X />
              </Button>
            </Primitive.Close>
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export function DialogCancel({ children = "Cancel" }: { children?: ReactNode }): ReactNode {
  return (
    <Primitive.Close asChild>
      <Button>{children}</Button>
    </Primitive.Close>
  );
}

type FormDialogProps = Omit<DialogProps, "open" | "onOpenChange" | "children"> & {
  children: (close: () => void) => ReactNode;
};

/** A dialog that its contents close when their work is done. */
export function FormDialog({ children, ...props }: FormDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog {...props} open={open} onOpenChange={setOpen}>
      {children(() => setOpen(false))}
    </Dialog>
  );
}
