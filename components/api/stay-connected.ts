const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 10_000;

type Connection<Item> = {
  open: () => Promise<AsyncIterable<Item>>;
  onItem: (item: Item) => void;
  onDrop: () => void;
  signal: AbortSignal;
};

/** Reads a stream until the signal aborts. Each drop with no item since the last one doubles the wait to reopen. */
export async function stayConnected<Item>({ open, onItem, onDrop, signal }: Connection<Item>): Promise<void> {
  let waitMs = FIRST_WAIT_MS;

  async function read(): Promise<void> {
    for await (const item of await open()) {
      waitMs = FIRST_WAIT_MS;
      onItem(item);
    }
  }

  while (!signal.aborted) {
    // A stream that fails and one that ends call for the same thing.
    await Promise.allSettled([read()]);
    if (signal.aborted) {
      return;
    }
    onDrop();
    await new Promise((resolve) => setTimeout(resolve, waitMs));
    waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS);
  }
}
