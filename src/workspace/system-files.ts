import { existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { isWithin } from '../domain/paths.ts';

/** What toolchains and browsers need of /etc. The rest may hold passwords, keys and proxy settings. */
const NEEDED =
  /^(?:alternatives|ld[.-].*|localtime|timezone|locale\..*|.*[-_](?:release|version)|mime\.types|magic.*|protocols|services|(?:nsswitch|resolv|gai|host)\.conf|ca-certificates.*|crypto-policies|fonts|terminfo|chromium.*|\.java|java.*|maven|groovy|mono|dotnet|perl|php|python[\d.]*|R|ImageMagick.*|xml)$/;
const TRUST = [
  'ssl/certs',
  'ssl/cert.pem',
  'ssl/openssl.cnf',
  'pki/tls/certs',
  'pki/tls/cert.pem',
  'pki/ca-trust',
  'pki/java',
];

const realPathOf = (program: string): string[] =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((dir) => join(dir, program))
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path));

/**
 * The mounts that give the sandbox its /etc, and that blank the machine-wide settings kept in the `shown` folders.
 * What is made up for that goes into `folder`.
 */
export function systemMounts(folder: string, home: string, shown: string[]): string[] {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  const etc = [...readdirSync('/etc').filter((name) => NEEDED.test(name)), ...TRUST].map((name) => `/etc/${name}`);
  const besides = (program: string, path: string): string[] =>
    realPathOf(program)
      .map((file) => join(dirname(file), path))
      .filter((file) => existsSync(file))
      .map((file) => realpathSync(file))
      .filter((file) => [...shown, ...etc].some((each) => isWithin(file, each)));
  const madeUp = new Map([
    // The JVM and ssh take the home folder from here, whatever HOME says.
    ['/etc/passwd', `dx:x:${uid}:${gid}::${home}:/bin/bash\n`],
    ['/etc/group', `dx:x:${gid}:\n`],
    ['/etc/hosts', `127.0.0.1 localhost ${hostname()}\n::1 localhost\n`],
    ...besides('mvn', '../conf/settings.xml').map((file) => [file, '<settings/>\n'] as const),
    ...besides('node', '../etc/npmrc').map((file) => [file, ''] as const),
  ]);
  mkdirSync(folder, { recursive: true });
  const mounts = etc.flatMap((path) => ['--ro-bind-try', path, path]);
  for (const [index, [path, content]] of [...madeUp].entries()) {
    writeFileSync(join(folder, String(index)), content);
    mounts.push('--ro-bind', join(folder, String(index)), path);
  }
  return mounts;
}
