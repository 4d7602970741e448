declare module 'jstat' {
  const jStat: {
    sum(values: readonly number[]): number;
    mean(values: readonly number[]): number;
    median(values: readonly number[]): number;
    stdev(values: readonly number[], ofSample: boolean): number;
    /** With both shape parameters 1, it interpolates between ranks as R does by default. */
    quantiles(values: readonly number[], levels: readonly number[], alpha: number, beta: number): number[];
    studentt: { inv(probability: number, degreesOfFreedom: number): number };
  };
  export default jStat;
}
