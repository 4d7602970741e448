// PLACEHOLDER
export function render(): string {
  return 'not built yet\n';
}
