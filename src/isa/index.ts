// Code that runs in the browser imports text.ts, facts.ts and constants.ts directly: the decoders need Node.
export { formatConstant } from './constants.ts';
export { type Decoder, lazyListing, loadDecoder } from './decoder.ts';
export * from './facts.ts';
export { linkInstructions } from './link.ts';
export type { Reference } from './references.ts';
export { formatOperation, parseOperation, registerNamed } from './text.ts';
