import HttpAdapter from '@pollyjs/adapter-node-http';
import core from '@pollyjs/core';
import FsPersister from '@pollyjs/persister-fs';
import { httpGet } from './plain.js';

export const SAMPLE = 100;

function start(mode, recordingsDir) {
  return new core.Polly('pages', {
    mode,
    adapters: [HttpAdapter],
    persister: FsPersister,
    persisterOptions: { fs: { recordingsDir } },
    recordIfMissing: false,
    logLevel: 'silent',
  });
}

export async function record(urls, folder) {
  const polly = start('record', folder);
  for (const url of urls) await httpGet(url);
  await polly.stop();
}

export async function open(folder) {
  const polly = start('replay', folder);
  // Polly would otherwise read its file during the first request.
  await polly.persister.findRecording(polly.recordingId);
  return { get: httpGet, close: () => polly.stop() };
}
