import type { Address } from '../../model/address.ts';
import { type AddressField, type Blobs, offsetField, pointerField, type Span } from './blobs.ts';
import { check } from './memory.ts';
import type { VmAccess } from './structs.ts';

/** Where the tables of one nmethod lie. */
export interface Sections {
  /** Relocations count from here, where the constants begin. */
  content: Address;
  relocations: Span;
  metadata: Span;
  pcDescs: Span;
  scopes: Span;
  nullChecks: Span;
}

function span(start: AddressField, end: AddressField): (blob: Address) => Span {
  return (blob) => ({ start: start(blob), end: end(blob) });
}

/** Up to Java 22, every table lies inside the blob. */
function inlineSections(vm: VmAccess): (blob: Address) => Sections {
  const at = (field: string): AddressField => offsetField(vm, `nmethod::_${field}_offset`);
  const content = pointerField(vm, 'CodeBlob::_content_begin');
  const scopesStart = pointerField(vm, 'CompiledMethod::_scopes_data_begin');
  const metadata = span(at('metadata'), scopesStart);
  const scopes = span(scopesStart, at('scopes_pcs'));
  const pcDescs = span(at('scopes_pcs'), at('dependencies'));
  const nullChecks = span(at('nul_chk_table'), at('nmethod_end'));
  // The bounds of the relocations are not listed, but follow a field that is. They start right after the header.
  const bounds = vm.structs.place('CodeBlob::_data_end') + 8;
  const header = vm.structs.sizeOf('nmethod');
  return (blob) => {
    const start = blob + header;
    const end = vm.memory.pointer(blob + bounds) === start ? vm.memory.pointer(blob + bounds + 8) : start;
    return {
      content: content(blob),
      relocations: { start, end },
      metadata: metadata(blob),
      pcDescs: pcDescs(blob),
      scopes: scopes(blob),
      nullChecks: nullChecks(blob),
    };
  };
}

/** Java 23 moved the debug information out of the code cache, and 25 the relocations and metadata. */
function separateSections(vm: VmAccess): (blob: Address) => Sections {
  const immutable = pointerField(vm, 'nmethod::_immutable_data');
  const at = (field: string): AddressField => offsetField(vm, `nmethod::_${field}_offset`, immutable);
  const pcDescs = span(at('scopes_pcs'), at('scopes_data'));
  const scopes = span(at('scopes_data'), offsetField(vm, 'nmethod::_immutable_data_size', immutable));
  const nullChecks = span(at('nul_chk_table'), at('handler_table'));
  const content = offsetField(vm, 'CodeBlob::_content_offset');
  const isMutableApart = vm.structs.has('CodeBlob::_mutable_data');
  const header = vm.structs.sizeOf('nmethod');
  const first: AddressField = isMutableApart ? pointerField(vm, 'CodeBlob::_mutable_data') : (blob) => blob + header;
  const afterRelocations = offsetField(vm, 'CodeBlob::_relocation_size', first);
  const relocations = span(first, afterRelocations);
  const metadata = isMutableApart
    ? span(afterRelocations, offsetField(vm, 'CodeBlob::_mutable_data_size', first))
    : span(
        offsetField(vm, 'nmethod::_metadata_offset', offsetField(vm, 'CodeBlob::_data_offset')),
        offsetField(vm, 'CodeBlob::_size'),
      );
  return (blob) => ({
    content: content(blob),
    relocations: relocations(blob),
    metadata: metadata(blob),
    pcDescs: pcDescs(blob),
    scopes: scopes(blob),
    nullChecks: nullChecks(blob),
  });
}

export function sectionReader(vm: VmAccess): (blob: Address) => Sections {
  return vm.structs.has('nmethod::_immutable_data') ? separateSections(vm) : inlineSections(vm);
}

/** Returns a function that gives where an nmethod is entered: with the receiver check, and past it. */
export function entryReader(vm: VmAccess, blobs: Blobs): (blob: Address) => Address[] {
  const fields = ['entry', 'verified_entry'].map((name) =>
    vm.structs.has(`nmethod::_${name}_point`)
      ? pointerField(vm, `nmethod::_${name}_point`)
      : offsetField(vm, `nmethod::_${name}_offset`, (blob) => blobs.code(blob).start),
  );
  return (blob) => {
    const { start, end } = blobs.code(blob);
    const entries = fields.map((field) => field(blob));
    check(
      entries.every((entry) => entry >= start && entry < end),
      'the entry points',
    );
    return entries;
  };
}
