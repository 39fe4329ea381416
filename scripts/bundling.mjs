// How the source is bundled, for dist/ and for the scripts that run it.
import { readFileSync } from 'node:fs';

const textImports = {
  name: 'text-imports',
  load: {
    filter: { id: /(\.md|\.yml|\.css|\.client\.js|\/axe\.min\.js)$/ },
    handler: (id) => ({ code: readFileSync(id, 'utf8'), moduleType: 'text' }),
  },
};

export const BUNDLING = { platform: 'node', transform: { target: 'node20' }, plugins: [textImports] };
