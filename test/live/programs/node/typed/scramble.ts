type Word = number;

export const scramble = (x: Word): Word => {
  return Math.imul(Math.imul(x, x | 1), x | 3) + (x >> 7);
};
