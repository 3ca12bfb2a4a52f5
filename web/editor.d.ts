export interface Editor {
  text(): string;
  /** The name of the file chooses the grammar. Undoing does not reach back past this. */
  open(text: string, name: string): void;
  focus(): void;
}

export function createEditor(parent: Element, attributes: Record<string, string>, onChange: () => void): Editor;
