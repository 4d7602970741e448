// A benchmark whose time is in proportion to STEPS, and which fails when that is 0.
const steps = Number(process.env.STEPS ?? 1000);

export function mix() {
  if (steps === 0) throw new Error('no steps');
  let state = 1;
  for (let i = 0; i < steps; i++) state = (Math.imul(state, 1664525) + i) | 0;
  return state >> 2;
}
