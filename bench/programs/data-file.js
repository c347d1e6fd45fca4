// Writes the rows as json-server or Mockoon reads them.
import { writeFileSync } from 'node:fs';
import { allReadings } from '../lib/readings.js';

const FORMATS = {
  'json-server': async (readings) => ({ readings }),
  async mockoon(readings) {
    const { BuildCRUDRoute, BuildDatabucket, BuildEnvironment } = (await import('@mockoon/commons')).default;
    const bucket = { ...BuildDatabucket(), value: JSON.stringify(readings) };
    const route = BuildCRUDRoute(true, { endpoint: 'readings', databucketID: bucket.id });
    const environment = BuildEnvironment({ hasDefaultRoute: false, hasContentTypeHeader: true, hasCorsHeaders: false });
    return { ...environment, data: [bucket], routes: [route], rootChildren: [{ type: 'route', uuid: route.uuid }] };
  },
};

const [format, rows, file] = process.argv.slice(2);
writeFileSync(file, JSON.stringify(await FORMATS[format](allReadings(Number(rows)))));
