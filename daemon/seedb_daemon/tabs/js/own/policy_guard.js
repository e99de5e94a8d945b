/**
 * Throws unless the policy lets an injected script run on this document's site.
 * @param {Record<string, boolean>} runs Whether scripts may run, by site. `*` is the default.
 */
export default function enforcePolicy(runs) {
  let host = URL.parse(self.origin)?.hostname.replace(/\.+$/, "") ?? "";
  while (host && !Object.hasOwn(runs, host)) host = host.replace(/^[^.]*\.?/, "");
  if (!runs[host || "*"]) throw new Error("seedb: the policy keeps injected scripts off this site");
}
