export interface Finding {
  kind: string;
  /** One sentence: what it means and what to try. */
  message: string;
  /** An index into the profile's functions. */
  function: number | null;
  /** Indices into that function's instructions. */
  instructions: number[];
  percentOfFunction: number | null;
  percentOfTotal: number | null;
  data: Record<string, number | string>;
}
