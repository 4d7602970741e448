import type { VNode } from 'preact';
import type { PageInstruction, PageScope, Texts } from '../../view/page/types.ts';
import { classes } from '../parts/text.tsx';

interface InstructionProps {
  texts: Texts;
  instruction: PageInstruction;
  /** Where its jump or call leads. */
  href?: string;
  /** The register family that is lit. */
  family?: string;
}

/** An instruction with its remarks, as part of a line. */
export function Instruction({ texts, instruction: { code, remarks, note }, href, family }: InstructionProps): VNode {
  const piece = (index: number, at: number): VNode => {
    const segment = texts.segments[index]!;
    const name = classes(`s-${segment.style}`, family && segment.family === family && 'lit');
    return segment.style === 'target' && href ? (
      <a key={at} class={name} href={href} tabIndex={-1}>
        {segment.text}
      </a>
    ) : (
      <span key={at} class={name} data-family={segment.family}>
        {segment.text}
      </span>
    );
  };
  return (
    <span class="code clip">
      <span class={classes('operation', !note && 'padded')}>{code.map(piece)}</span>
      {note && (
        <span class="remarks s-note" title={note}>
          ◂ {note}
        </span>
      )}
      {remarks && <span class="remarks">{remarks.map(piece)}</span>}
    </span>
  );
}

/** One stripe for each loop around a line. */
export function Nesting({ depth }: { depth: number | undefined }): VNode | null {
  return depth ? <span class="nesting" style={{ '--depth': depth }} /> : null;
}

/** An inline chain in full, innermost first. */
export function Chain({ scopes = [] }: { scopes: readonly PageScope[] | undefined }): VNode {
  return (
    <ol>
      {scopes.map(({ place, method, file, text }, level) => (
        <li key={level} class="clip" title={[method, file].filter(Boolean).join('\n')}>
          <span class="s-dim">{level > 0 ? `inlined at ${place}` : place}</span> {text}
        </li>
      ))}
    </ol>
  );
}
