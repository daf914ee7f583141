/** Moves what is below `pivot` to the left of the range and what is above to the right. Returns where those parts end. */
function partition(values: Float64Array, low: number, high: number, pivot: number): [number, number] {
  const at = (index: number): number => values[index] ?? pivot;
  let [left, right] = [low, high];
  while (left <= right) {
    if (at(left) < pivot) {
      left += 1;
    } else if (at(right) > pivot) {
      right -= 1;
    } else {
      const held = at(left);
      values[left++] = at(right);
      values[right--] = held;
    }
  }
  return [right, left];
}

/** Hoare's selection, which reorders `values`. Sorting a year's waits would cost more than all its other figures. */
function nthSmallest(values: Float64Array, rank: number): number {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const [lastBelow, firstAbove] = partition(values, low, high, values[rank] ?? 0);
    low = lastBelow < rank ? firstAbove : low;
    high = rank < firstAbove ? lastBelow : high;
  }
  return values[rank] ?? 0;
}

export function median(values: number[]): number | null {
  if (values.length === 0) {
    return null;
  }
  const copy = new Float64Array(values);
  const middle = (values.length - 1) / 2;
  return (nthSmallest(copy, Math.floor(middle)) + nthSmallest(copy, Math.ceil(middle))) / 2;
}
