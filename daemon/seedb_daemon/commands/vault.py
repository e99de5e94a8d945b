"""`secret list`. The other `secret` commands run in the caller's process."""

from collections.abc import AsyncIterator

from seedb.protocol.vault import SecretInfo, SecretList, StoredSecret
from seedb_daemon.core.call import Call, handles


@handles(SecretList)
async def list_secrets(request: SecretList, call: Call) -> AsyncIterator[SecretInfo]:
    for secret in StoredSecret.all(call.daemon.places):
        yield secret.info()
