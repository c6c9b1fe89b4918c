interface Snippet {
  install: string;
  /** Checks a delivery's signature. */
  verify: string;
  /** Computes the answer to an ownership challenge. */
  challenge: string;
}

export const SNIPPETS = {
  Node: {
    install: "npm install standardwebhooks",
    verify: `import { Webhook } from "standardwebhooks";

// Throws unless the signature and the timestamp hold.
export function verify(secret, rawBody, headers) {
  return new Webhook(secret).verify(rawBody, headers);
}`,
    challenge: `import { createHmac } from "node:crypto";

export function answerChallenge(secret, challenge) {
  const raw = Buffer.from(secret.replace("whsec_", ""), "base64");
  const key = createHmac("sha256", raw).update("wev-v1").digest();
  const mac = createHmac("sha256", key).update(challenge);
  return "v1," + mac.digest("base64");
}`,
  },
  Python: {
    install: "pip install standardwebhooks",
    verify: `from standardwebhooks.webhooks import Webhook

# Raises unless the signature and the timestamp hold.
def verify(secret, raw_body, headers):
    return Webhook(secret).verify(raw_body, headers)`,
    challenge: `import base64, hmac

def answer_challenge(secret, challenge):
    raw = base64.b64decode(secret.removeprefix("whsec_"))
    key = hmac.digest(raw, b"wev-v1", "sha256")
    mac = hmac.digest(key, challenge.encode(), "sha256")
    return "v1," + base64.b64encode(mac).decode()`,
  },
  Go: {
    install: "go get github.com/standard-webhooks/standard-webhooks/libraries",
    verify: `import (
	"net/http"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Returns an error unless the signature and the timestamp hold.
func verify(secret string, rawBody []byte, headers http.Header) error {
	webhook, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	return webhook.Verify(rawBody, headers)
}`,
    challenge: `import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

func answerChallenge(secret, challenge string) (string, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	for _, text := range []string{"wev-v1", challenge} {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(text))
		key = mac.Sum(nil)
	}
	return "v1," + base64.StdEncoding.EncodeToString(key), err
}`,
  },
  Ruby: {
    install: "gem install standardwebhooks",
    verify: `require "standardwebhooks"

# Raises unless the signature and the timestamp hold. Header names are in lower case.
def verify(secret, raw_body, headers)
  StandardWebhooks::Webhook.new(secret).verify(raw_body, headers)
end`,
    challenge: `require "openssl"

def answer_challenge(secret, challenge)
  raw = secret.delete_prefix("whsec_").unpack1("m")
  key = OpenSSL::HMAC.digest("SHA256", raw, "wev-v1")
  "v1," + [OpenSSL::HMAC.digest("SHA256", key, challenge)].pack("m0")
end`,
  },
  PHP: {
    install: "composer require standard-webhooks/standard-webhooks",
    verify: `// Throws unless the signature and the timestamp hold.
function verify(string $secret, string $rawBody, array $headers) {
    $webhook = new \\StandardWebhooks\\Webhook($secret);
    return $webhook->verify($rawBody, array_change_key_case($headers));
}`,
    challenge: `function answerChallenge(string $secret, string $challenge): string {
    $raw = base64_decode(str_replace("whsec_", "", $secret));
    $key = hash_hmac("sha256", "wev-v1", $raw, true);
    return "v1," . base64_encode(hash_hmac("sha256", $challenge, $key, true));
}`,
  },
} satisfies Record<string, Snippet>;
