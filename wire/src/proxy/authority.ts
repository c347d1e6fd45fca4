import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { DAY } from '#shared';

/** A server certificate and its key, and the authority that a client must trust to accept it, as PEM. */
export interface Credentials {
  hostnames: string[];
  authority: string;
  cert: string;
  key: string;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/**
 * Makes a throwaway authority, which signs one certificate for these hosts. The authority's key cannot be exported
 * and is dropped on return, so nothing else can ever be signed with it.
 */
export async function issueCredentials(hostnames: string[]): Promise<Credentials> {
  const x509 = await import('@peculiar/x509');
  const [signer, server] = await Promise.all([
    webcrypto.subtle.generateKey(ALGORITHM, false, ['sign', 'verify']),
    webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']),
  ]);
  // The name is unique, so that a client never mixes it up with that of a syncproof which runs this one.
  const issuer = `CN=syncproof ${webcrypto.randomUUID()}`;
  const common = {
    issuer,
    signingKey: signer.privateKey,
    signingAlgorithm: ALGORITHM,
    notBefore: new Date(Date.now() - DAY),
    notAfter: new Date(Date.now() + 30 * DAY),
  };
  const names = hostnames.map((name) => name.replace(/^\[|\]$/g, ''));

  // Python 3.13 and later refuse a chain that lacks the key identifiers or the key usage.
  const authority = await x509.X509CertificateGenerator.create({
    ...common,
    subject: issuer,
    publicKey: signer.publicKey,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(signer.publicKey),
    ],
  });
  const cert = await x509.X509CertificateGenerator.create({
    ...common,
    subject: 'CN=syncproof interception',
    publicKey: server.publicKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }))),
      await x509.AuthorityKeyIdentifierExtension.create(signer.publicKey),
    ],
  });
  return {
    hostnames,
    authority: authority.toString('pem'),
    cert: cert.toString('pem'),
    key: String(KeyObject.from(server.privateKey).export({ type: 'pkcs8', format: 'pem' })),
  };
}
