/** A library that implements `webgpu.h`, called by the names and types of its own header. */
import koffi, { type LibraryHandle, type TypeObject } from 'koffi';
import { BackendUnavailable } from '../runner.ts';
import { type Header, headerMisfit, readHeader, type Signature } from './header.ts';
import { type CStruct, type CValue, type Handle, Marshal } from './marshal.ts';

/** The header's layouts changed twice, and each time a function went that tells the generations apart. */
const GENERATIONS = [
  { marker: 'wgpuAdapterEnumerateFeatures', name: 'wgpu-native 22 and before' },
  { marker: 'wgpuGetInstanceCapabilities', name: 'wgpu-native 24 to 27' },
  { marker: 'wgpuGetInstanceLimits', name: 'wgpu-native 29 and later' },
];

/** Follows a struct that the library fills in. Dawn and wgpu-native of one generation differ in their last members. */
const GUARD = Buffer.alloc(256, 0xa5);

export class WebGpuLibrary {
  readonly header: Header;
  readonly #marshal: Marshal;
  readonly #library: LibraryHandle;
  readonly #functions = new Map<string, (...args: unknown[]) => unknown>();
  readonly #callbackTypes = new Map<string, TypeObject>();

  constructor(
    readonly path: string,
    headerFile: string,
  ) {
    this.header = readHeader(headerFile);
    this.#marshal = new Marshal(this.header);
    try {
      this.#library = koffi.load(path);
    } catch (error) {
      throw new BackendUnavailable(
        `cannot load ${path}: ${(error as Error).message}`,
        'Check "library" in the config.',
      );
    }
    this.#checkFit();
  }

  /** Whether the header declares the function and the library exports it. */
  has(name: string): boolean {
    return this.header.functions.has(name) && this.exports(name);
  }

  /** The names of an enum's values. */
  namesOf(type: string): string[] {
    return [...(this.header.constants.get(type)?.keys() ?? [])];
  }

  call<Result extends CValue = Handle>(name: string, ...args: CValue[]): Result {
    const { result, parameters } = this.#signature(name);
    if (parameters.length !== args.length) {
      throw headerMisfit(
        this.header.file,
        `${name} takes ${parameters.length} arguments, not ${args.length}`,
      );
    }
    const memory: Uint8Array[] = [];
    const converted = parameters.map((parameter, index) => this.#marshal.toC(parameter, args[index], memory));
    const raw = this.#function(name)(...converted);
    // This use of `memory` keeps it from being collected during the call, which may run callbacks.
    memory.length = 0;
    return this.#marshal.fromC(result, raw) as Result;
  }

  /** Calls a function that fills in the struct that is its last parameter. */
  query(name: string, ...args: CValue[]): CStruct {
    const filled = { type: this.#signature(name).parameters.at(-1)!.type, pointer: false };
    const layout = this.#marshal.typeOf(filled);
    const bytes = Buffer.alloc(layout.size + GUARD.length).fill(GUARD, layout.size);
    this.call(name, ...args, bytes);
    if (!GUARD.equals(bytes.subarray(layout.size)))
      throw headerMisfit(this.header.file, `${this.path} has a larger ${filled.type}`);
    return this.#marshal.fromC(filled, koffi.decode(bytes, layout)) as CStruct;
  }

  /** Makes a C function of a callback type. `listener` gets the arguments in the header's order. */
  callback(type: string, listener: (...args: CValue[]) => void): Handle {
    const signature = this.header.callbacks.get(type);
    if (!signature) throw headerMisfit(this.header.file, `it does not define ${type}`);
    if (!this.#callbackTypes.has(type)) {
      this.#callbackTypes.set(type, koffi.pointer(koffi.proto(...this.#marshal.typesOf(signature))));
    }
    const convert = (raw: unknown[]) =>
      signature.parameters.map((parameter, index) => this.#marshal.fromC(parameter, raw[index]));
    return koffi.register((...raw: unknown[]) => listener(...convert(raw)), this.#callbackTypes.get(type)!);
  }

  /**
   * Calls a function whose last parameter is a callback's info, and calls `pump` until the callback has run.
   * Gives the callback's arguments. It polls, because `wgpuInstanceWaitAny` aborts in wgpu-native.
   */
  async request(pump: () => void, name: string, ...args: CValue[]): Promise<CValue[]> {
    const info = this.header.structs.get(this.#signature(name).parameters.at(-1)!.type);
    const type = info?.find((member) => member.name === 'callback')?.type;
    if (!type) throw headerMisfit(this.header.file, `${name} takes no callback info`);
    let received: CValue[] | undefined;
    const callback = this.callback(type, (...values) => {
      received = values;
    });
    this.call(name, ...args, { mode: 'AllowProcessEvents', callback });
    while (!received) {
      pump();
      if (!received) await new Promise((resume) => setTimeout(resume, 1));
    }
    koffi.unregister(callback);
    return received;
  }

  #signature(name: string): Signature {
    const signature = this.header.functions.get(name);
    if (!signature) throw headerMisfit(this.header.file, `it does not declare ${name}`);
    return signature;
  }

  #function(name: string): (...args: unknown[]) => unknown {
    if (!this.#functions.has(name)) {
      if (!this.exports(name)) {
        throw new BackendUnavailable(
          `${this.path} does not export ${name}`,
          'Set "library" to one that implements webgpu.h.',
        );
      }
      this.#functions.set(name, this.#library.func(name, ...this.#marshal.typesOf(this.#signature(name))));
    }
    return this.#functions.get(name)!;
  }

  exports(name: string): boolean {
    try {
      return Boolean(this.#library.symbol(name));
    } catch {
      return false;
    }
  }

  /** With another generation's layouts, calls would seem to work and corrupt memory. */
  #checkFit(): void {
    const { file, functions, structs } = this.header;
    this.#signature('wgpuCreateInstance');
    if (!structs.has('WGPUStringView'))
      throw headerMisfit(file, 'it has no WGPUStringView, so it is too old');
    if (structs.has('WGPUSupportedLimits'))
      throw headerMisfit(file, 'it has WGPUSupportedLimits, so it is too old');
    const declared = GENERATIONS.find(({ marker }) => functions.has(marker));
    const exported = GENERATIONS.find(({ marker }) => this.exports(marker));
    if (declared && exported && !this.exports(declared.marker)) {
      throw headerMisfit(
        file,
        `it has the layouts of ${declared.name}, and ${this.path} those of ${exported.name}`,
      );
    }
  }
}
