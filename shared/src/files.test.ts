import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../tests/support/cli.js';
import { readText, writeText } from './files.js';

test('a write that fails halfway leaves the old file, and nothing else', async () => {
  const dir = scratch();
  writeFileSync(join(dir, 'report'), 'old');
  function* failing() {
    yield 'new';
    throw Object.assign(new Error('full'), { code: 'ENOSPC', errno: -28 });
  }
  await expect(writeText(join(dir, 'report'), failing())).rejects.toThrow('no space left on device');
  expect([readdirSync(dir), readFileSync(join(dir, 'report'), 'utf8')]).toEqual([['report'], 'old']);
});

test('a write keeps a link and a private mode', async () => {
  const dir = scratch();
  writeFileSync(join(dir, 'real'), 'old');
  chmodSync(join(dir, 'real'), 0o600);
  symlinkSync(join(dir, 'real'), join(dir, 'link'));
  await writeText(join(dir, 'link'), 'new');
  expect([readFileSync(join(dir, 'real'), 'utf8'), statSync(join(dir, 'real')).mode & 0o777]).toEqual(['new', 0o600]);
});

test('text is UTF-8, with or without a BOM, within a size', async () => {
  const file = join(scratch(), 'rows');
  writeFileSync(file, '\ufeffé');
  expect(await readText(file, 100)).toBe('é');
  await expect(readText(file, 2)).rejects.toMatchObject({ code: 'too-large' });
  writeFileSync(file, Buffer.from('é', 'latin1'));
  await expect(readText(file, 100)).rejects.toThrow('Save it as UTF-8');
});
