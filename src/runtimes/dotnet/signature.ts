// Turns the runtime's IL-style spelling of a method into C#'s:
//   instance bool [System.Private.CoreLib] System.Collections.Generic.Dictionary`2[System.Guid,System.Int32]::Remove(!0,!1&)
//   System.Collections.Generic.Dictionary<Guid, int>.Remove(Guid, ref int)

const KEYWORDS = new Map(
  [
    ['bool', 'System.Boolean'],
    ['char', 'System.Char'],
    ['sbyte', 'System.SByte', 'int8'],
    ['byte', 'System.Byte', 'uint8'],
    ['short', 'System.Int16', 'int16'],
    ['ushort', 'System.UInt16', 'uint16'],
    ['int', 'System.Int32', 'int32'],
    ['uint', 'System.UInt32', 'uint32'],
    ['long', 'System.Int64', 'int64'],
    ['ulong', 'System.UInt64', 'uint64'],
    ['nint', 'System.IntPtr', 'native int'],
    ['nuint', 'System.UIntPtr', 'native uint'],
    ['float', 'System.Single', 'float32'],
    ['double', 'System.Double', 'float64'],
    ['decimal', 'System.Decimal'],
    ['string', 'System.String'],
    ['object', 'System.Object'],
  ].flatMap(([keyword, ...spellings]) => spellings.map((spelling) => [spelling, keyword!] as const)),
);

/** Types nested deeper than this are shown as `…`. */
const MAX_DEPTH = 8;

export function readableMethod(type: string, method: string, parameters: string): string {
  const { path, typeArguments } = parseNamed(type, [], 0);
  // A closure's class says nothing that the names of its methods do not.
  const owners = method.startsWith('<') ? path.filter((part) => !part.startsWith('<>c')) : path;
  const owner = owners.map(readableMember).join('.');
  const list = splitList(parameters).map((parameter) => readableType(parameter, typeArguments, 0));
  const isConstructor = method === '.ctor' || method === '.cctor';
  const member = isConstructor ? withoutNamespace(owners.at(-1) ?? '').split('<')[0] || 'new' : readableMember(method);
  return `${method === '.cctor' ? 'static ' : ''}${owner ? `${owner}.` : ''}${member}(${list.join(', ')})`;
}

/** Names that the C# compiler makes up: `<Main>$`, `<Run>d__3`, `<Main>b__1_0`, `<Main>g__Local|0_0`. */
function readableMember(name: string): string {
  const match = /^<(.+)>(?:\$|d(?:__\d+)?|b__(?:\d+_)?(\d+)|g__([^|<>]+)\|[\d_]+)(<.*>)?$/.exec(name);
  if (!match) return name;
  const [, parent, lambda, local, typeArguments = ''] = match;
  const child = lambda ? `.lambda#${lambda}` : local ? `.${local}` : '';
  return readableMember(parent!) + child + typeArguments;
}

function readableType(spelling: string, classArguments: readonly string[], depth: number): string {
  if (depth > MAX_DEPTH) return '…';
  const text = spelling.trim().replace(/( mod(req|opt)\([^()]*\))+$/, '');
  const inner = (part: string): string => readableType(part, classArguments, depth + 1);
  if (text.startsWith('method ')) return 'delegate*';
  if (text.endsWith('&')) return `ref ${inner(text.slice(0, -1))}`;
  const suffix = /(\*|\[[\d.,]*\])$/.exec(text);
  if (suffix) return inner(text.slice(0, suffix.index)) + suffix[0].replace(/[\d.]/g, '');
  const variable = /^(!!?)(\d+)$/.exec(text);
  if (variable) {
    // The runtime does not spell out a generic method's own arguments.
    const index = Number(variable[2]);
    return (variable[1] === '!' ? classArguments[index] : undefined) ?? (index === 0 ? 'T' : `T${index + 1}`);
  }
  const bare = text.replace(/^(class |valuetype )?(\[[^\]]*\])?/, '');
  const keyword = KEYWORDS.get(bare);
  if (keyword) return keyword;
  const [outermost, ...nested] = parseNamed(bare, classArguments, depth).path;
  return [withoutNamespace(outermost!), ...nested].map(readableMember).join('.');
}

/** Reads ``Ns.Outer`1+Inner`1[A,B]``, or ``Ns.Outer`1/Inner`1<A,B>`` in a signature, giving each level its arguments. */
function parseNamed(
  text: string,
  classArguments: readonly string[],
  depth: number,
): { path: string[]; typeArguments: string[] } {
  const open = openingOf(text);
  const typeArguments = splitList(text.slice(open + 1, -1)).map((part) =>
    readableType(part, classArguments, depth + 1),
  );
  let used = 0;
  const levels = text.slice(0, open).split(/[+/]/);
  const path = levels.map((level, index) => {
    const [name, arity = 0] = level.split('`');
    const own = typeArguments.slice(used, index === levels.length - 1 ? undefined : used + Number(arity));
    used += own.length;
    return own.length > 0 ? `${name}<${own.join(', ')}>` : name!;
  });
  return { path, typeArguments };
}

/** Where the bracket that closes the text opens; the text's length if it ends in none. */
function openingOf(text: string): number {
  let depth = 0;
  for (let at = text.length - 1; at > 0; at--) {
    if ('>]'.includes(text[at]!)) depth++;
    else if (depth === 0) break;
    else if ('<['.includes(text[at]!) && --depth === 0) return at;
  }
  return text.length;
}

function splitList(text: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if ('<[('.includes(text[at]!)) depth++;
    else if ('>])'.includes(text[at]!)) depth--;
    else if (text[at] === ',' && depth === 0) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return text ? [...parts, text.slice(start)] : [];
}

function withoutNamespace(name: string): string {
  return name.replace(/^[^<]*\./, '');
}
