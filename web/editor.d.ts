export interface Editor {
  text(): string;
  setText(text: string): void;
  setLanguage(name: string): void;
}

export function createEditor(parent: Element, attributes: Record<string, string>): Editor;
