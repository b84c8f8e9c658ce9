package secret

import (
	"fmt"
	"strings"
	"testing"
)

// The made-up secrets are assembled here so that no scanner takes this file for a leak.
var random36 = strings.Repeat("aB3", 12)

func TestSecretsAreMasked(t *testing.T) {
	for text, want := range map[string]string{
		"key sk-ant-api03-" + random36 + " works":                                    "key [masked] works",
		"(ghp_" + random36 + ")":                                                     "([masked])",
		"AKIA" + strings.Repeat("Q7", 8):                                             "[masked]",
		"sk_live_" + random36 + ", xoxb-12-" + random36:                              "[masked], [masked]",
		"AIza" + random36:                                                            "[masked]",
		"eyJ" + random36 + ".eyJ" + random36 + "." + random36:                        "[masked]",
		"postgres://app:s3cr@t@db:5432/x":                                            "postgres://app:[masked]@db:5432/x",
		"Authorization: Bearer " + random36:                                          "Authorization: Bearer [masked]",
		"DB_PASSWORD=hunter22 ./run":                                                 "DB_PASSWORD=[masked] ./run",
		"DB_PASSWORD=correcthorse ./run":                                             "DB_PASSWORD=[masked] ./run",
		`{"api_key": "abc123def", "n": 1}`:                                           `{"api_key": "[masked]", "n": 1}`,
		"run --auth-token abc123def; curl -s -u me:hunter22 x":                       "run --auth-token [masked]; curl -s -u me:[masked] x",
		"The admin password is Tr0ub4dor.":                                           "The admin password is [masked].",
		"aws_secret_access_key = " + random36:                                        "aws_secret_access_key = [masked]",
		"a\n-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----\nb": "a\n[masked]\nb",
		"-----BEGIN PRIVATE KEY-----\n" + random36 + "\ncut short":                   "[masked]\ncut short",
	} {
		if got := Mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestALabelledSecretIsMaskedWhole(t *testing.T) {
	for form, values := range map[string][]string{
		"DB_PASSWORD=%s ./run":     {"12345678", "abc123,def456", "p@ss(word)1", "correct.horse"},
		`DB_PASSWORD="%s"`:         {"correct horse battery"},
		"DB_PASS=%s":               {"hunter22"},
		"MYSQL_PWD=%s":             {"hunter22"},
		"SECRET_KEY = '%s'":        {"django-insecure-x(y$3k!a"},
		"secret_key_base: %s":      {random36},
		"ENCRYPTION_KEY=%s.":       {random36},
		"**Password:** `%s`":       {"hunter22"},
		"`api_key`: `%s`":          {random36},
		"The token is `%s`.":       {random36},
		"'password' => '%s',":      {"hunter22"},
		`-d "{\"token\": \"%s\"}"`: {"abc123def"},
	} {
		for _, value := range values {
			text := fmt.Sprintf(form, value)
			if got, want := Mask(text), fmt.Sprintf(form, Masked); got != want {
				t.Errorf("%q became %q, want %q", text, got, want)
			}
		}
	}
}

func TestAPasswordOfLettersAloneIsMaskedInConfiguration(t *testing.T) {
	for _, form := range []string{
		"db:\n  user: app\n  password: %s\n  port: 5432", "password: %s", "POSTGRES_PASSWORD: %s # for dev", `  smtp_pass: "%s"`,
		"  - passphrase: '%s'", "{user: app, password: %s}", `{"clientSecret": "%s", "n": 1}`, "spring.datasource.password=%s",
		"password = %s\nhost = db", "Server=db;Password=%s;Pooling=true", "host=db password=%s dbname=shop", "jwt_secret: %s",
		"Sign in with user: admin, password: %s. Then open the shop.", "Set `password: %s` there", "**Password:** `%s`",
		"password: |\n  %s\nport: 1", "- name: DB_PASSWORD\n  value: \"%s\"", `-d "{\"password\": \"%s\"}"`,
	} {
		for _, value := range []string{"correcthorse", "Swordfish", "admin", "testing", "open-sesame", "pässwörtchen"} {
			text := fmt.Sprintf(form, value)
			if got, want := Mask(text), fmt.Sprintf(form, Masked); got != want {
				t.Errorf("%q became %q, want %q", text, got, want)
			}
		}
	}
	for text, want := range map[string]string{
		"db:\n  password: correct horse battery\n  port: 1": "db:\n  password: [masked]\n  port: 1",
		`password: "correct horse battery"`:                 `password: "[masked]"`,
		"api_key: qwhzkeplmxnvbrtyu":                        "api_key: [masked]",
	} {
		if got := Mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryNotesAreNotMasked(t *testing.T) {
	for _, text := range []string{
		"The token is refreshed hourly; password: required.",
		"API_KEY=$API_KEY, token = os.Getenv(\"T1\"), secret: <your-secret-1>, max_token=100000",
		"task-runner-configuration-defaults and commit 3f786850e387550fdab836ed7e6dc881de23001b",
		"https://example.com:8080/a@b and git@example.com:x/y, postgres://app:${PASS}@db",
		"Bearer authentication is used. PWD=/home/app2 and the password is bcrypt-hashed. The token is base64 text.",
		"The access token is RS256-signed.",
		"The token is base64url-encoded. The secret is HMAC-SHA256. The password is UTF-8.",
		"--- PASS: TestParse/utf8_bom (0.00s)\nPASS: test_login2\nPASS src/cart2.test.ts",
		"def __init__(self, passwd=None):\n    if passwd is None:\n        self.user, self.password = user, password\n",
		"token, value = get_atom(value[1:])",
		"Password: must have twelve characters.\nToken: expired.\nSecret: rotated, see the runbook.\ntoken: identifier",
		"db:\n  password: ${DB_PASSWORD}\n  secretName: db-login\n  db_password: \"{{ vault_db }}\"\n  password_file: /run/db",
		"type Login {\n  password: string;\n  secret: string | null\n}, save({password: hashedPassword, secret: req.body.secret})",
		"if password == other, or password := read(); bypass: always; the second pass: cleanup",
		"Secret: `k8s/secret.yaml`. The cache key is `user:12345:cart`. BYPASS=enabled MAX_TOKEN=100000 SORT_KEY=created_at",
		`API_KEY=process.env.API_KEY, SECRET_KEY=os.environ["KEY_2"], DB_PASSWORD="$(pass show db)"`,
	} {
		if got := Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
