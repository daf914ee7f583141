import { decodeTime } from "ulid";
import { type Price, priceOf } from "../prices";
import type { Provider } from "../provider";

/** Some prices change with the hour. A call is reserved and charged at one price: that of the moment in its id. */
export function priceForReservation(reservationId: string, provider: Provider, model: string): Price | null {
  const ulid = reservationId.slice(reservationId.indexOf("_") + 1);
  return priceOf(provider, model, new Date(decodeTime(ulid)));
}
