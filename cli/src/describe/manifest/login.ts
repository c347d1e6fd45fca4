// What a manifest's authenticator asks of the API. The simulation takes any credential.
import { DAY, getPath, type Row, withPath } from '#shared';
import { listOf, rowOf } from './components.js';
import { dotted, type Scope, textOf } from './jinja.js';
import { LeftOut } from './left-out.js';
import { paramOf, requestOf, urlOf } from './request.js';
import { strftime } from './times.js';

export interface Login {
  /** Parameters that carry a credential. */
  params: string[];
  calls: { url: URL; body: Row }[];
}

const TOKEN = 'made-up-token';
const IN_A_HEADER = ['NoAuth', 'BearerAuthenticator', 'BasicHttpAuthenticator'];

function tokenAnswer(oauth: Row, scope: Scope): Row {
  const text = (value: Row[string] | undefined): string => textOf(value, oauth, scope);
  const format = text(oauth.token_expiry_date_format);
  return {
    [text(oauth.access_token_name) || 'access_token']: TOKEN,
    [text(oauth.expires_in_name) || 'expires_in']: format
      ? strftime(scope.now + 3650 * DAY, '%Y-%m-%dT%H:%M:%SZ')
      : 3600,
    ...(oauth.refresh_token_updater && {
      [text(rowOf(oauth.refresh_token_updater).refresh_token_name) || 'refresh_token']: 'made-up-refresh-token',
    }),
  };
}

export function loginOf(requester: Row, scope: Scope, auth = rowOf(requester.authenticator)): Login {
  const text = (value: Row[string] | undefined): string => textOf(value, auth, scope);
  const injected = ({ inject_into }: Row): string[] => [paramOf(inject_into, scope) ?? []].flat();
  const { type = 'NoAuth' } = auth;
  if (IN_A_HEADER.includes(String(type))) return { params: [], calls: [] };
  if (type === 'ApiKeyAuthenticator') return { params: injected(auth), calls: [] };
  if (type === 'JwtAuthenticator' && text(auth.algorithm).startsWith('HS')) return { params: [], calls: [] };
  if (type === 'SelectiveAuthenticator') {
    const chosen = getPath(scope.config, dotted(listOf(auth.authenticator_selection_path)));
    return loginOf(requester, scope, rowOf(rowOf(auth.authenticators)[String(chosen)]));
  }
  if (type === 'OAuthAuthenticator' && !auth.use_profile_assertion) {
    const endpoint = text(auth.token_refresh_endpoint);
    return { params: [], calls: endpoint ? [{ url: urlOf(endpoint), body: tokenAnswer(auth, scope) }] : [] };
  }
  if (type === 'SessionTokenAuthenticator') {
    const login = rowOf(auth.login_requester);
    const body = withPath({}, dotted(listOf(auth.session_token_path).map(text)), TOKEN);
    const calls = [...loginOf(login, scope).calls, { url: requestOf(login, scope).url, body }];
    return { params: injected(rowOf(auth.request_authentication)), calls };
  }
  if (type === 'LegacySessionTokenAuthenticator') {
    const body = { [text(auth.session_token_response_key)]: TOKEN };
    const base = textOf(requester.url_base, requester, scope);
    return {
      params: [],
      calls: [auth.login_url, auth.validate_session_url].map((it) => ({ url: urlOf(base + text(it)), body })),
    };
  }
  throw new LeftOut('login', String(type));
}
