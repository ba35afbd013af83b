/** An element's index, a point in pixels of the window image, an element, a query, or a name. */
type Target = number | [x: number, y: number] | Element | Query | string | RegExp;

interface Query {
  role?: string | RegExp;
  name?: string | RegExp;
  value?: string | RegExp;
  id?: string | RegExp;
  within?: number | Element | Query | string | RegExp;
  /** From 0; -1 is the last. */
  nth?: number;
  /** A string must be the whole text, in the same letter case. */
  exact?: boolean;
}

interface Element {
  index: number;
  role: string;
  name: string;
  value: string | null;
  id?: string;
  /** Of a link or a document. */
  url?: string;
  states: string[];
  frame: Frame | null;
  actions: string[];
}

interface Frame { x: number; y: number; width: number; height: number }

/** In milliseconds. */
interface Timeout { timeout?: number }

interface ActionOptions extends Timeout {
  exact?: boolean;
  /** Skips the check that nothing covers the target. */
  force?: boolean;
}

interface ClickOptions extends ActionOptions {
  button?: "left" | "right" | "middle";
  count?: number;
  modifiers?: string | string[];
  durationMs?: number;
}

interface ReadOptions {
  frames?: boolean;
  urls?: boolean;
  disableDiffing?: boolean;
  emit?: boolean;
  root?: Target;
  maxTokens?: number;
  ocr?: boolean | "auto";
}

interface App {
  name: string;
  id: string;
  pid: number;
  waitFor(query: Query, options?: Timeout & { gone?: false }): Promise<Element>;
}

interface AppInfo { name: string; id: string; pid: number | null; frontmost: boolean }
interface MenuEntry { name: string; enabled: boolean; checked: boolean; submenu: boolean }

interface PageRequest {
  method: string;
  url: string;
  /** Null while there is no response. */
  status: number | null;
  ms: number | null;
  /** Why there will be none. */
  error: string | null;
}

interface WindowInfo {
  index: number;
  title: string;
  active: boolean;
  dialog: boolean;
  modal: boolean;
  width: number;
  height: number;
}
