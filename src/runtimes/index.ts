import type { Runtime } from '../model/code.ts';
import { dotnet } from './dotnet/index.ts';
import { anyRuntime } from './generic/index.ts';
import { hotspot } from './hotspot/index.ts';
import { v8 } from './v8/index.ts';

/** The runtimes that generate code, most particular first. */
export const RUNTIMES: readonly Runtime[] = [hotspot, dotnet, v8, anyRuntime];
