import type { ComponentChildren, VNode } from 'preact';
import type { PageFailure } from '../../view/page/types.ts';
import type { Line } from '../../view/segments.ts';

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}

/** A CSS length from a fraction. */
export function percentOf(fraction: number): string {
  return `${100 * (fraction || 0)}%`;
}

export function Bar({ fraction, style }: { fraction: number; style: string }): VNode {
  return <span class="bar">{fraction > 0 && <i class={`s-${style}`} style={{ width: percentOf(fraction) }} />}</span>;
}

export function LineText({ line }: { line: Line }): VNode {
  return (
    <>
      {line.map(({ style, text, fraction }, index) =>
        fraction === undefined ? (
          <span key={index} class={`s-${style}`}>
            {text}
          </span>
        ) : (
          <Bar key={index} fraction={fraction} style={style} />
        ),
      )}
    </>
  );
}

interface CardProps {
  title: ComponentChildren;
  /** Stands at the right of the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: CardProps): VNode {
  return (
    <section class="card">
      <header>
        <h2 class="clip">{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Notes({ notes }: { notes: readonly string[] }): VNode | null {
  if (notes.length === 0) return null;
  return (
    <Card title="Notes">
      {notes.map((note) => (
        <p key={note} class="prose">
          {note.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
        </p>
      ))}
    </Card>
  );
}

export function Failures({ failures }: { failures: readonly PageFailure[] }): VNode {
  return (
    <>
      {failures.map(({ name, lines }, index) => (
        <Card key={index} title={<span class="s-warning">Failed: {name}</span>}>
          <pre>{lines.join('\n')}</pre>
        </Card>
      ))}
    </>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}
