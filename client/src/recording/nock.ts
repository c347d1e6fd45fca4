import { loadRecording } from './load.js';

export interface NockDefinition {
  scope: string;
  method: string;
  path: string;
}

export async function nockDefinitions(file: string): Promise<NockDefinition[]> {
  const { exchanges } = await loadRecording(file);
  return exchanges.map(({ request }) => ({
    scope: new URL(request.url).origin,
    method: request.method,
    path: new URL(request.url).pathname,
  }));
}
