//! The words that name a secret, alone or after another. All are in lower case and without accents.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// These count at the end of a longer word too, as in `accesstoken`.
const NOUNS: &[&str] =
    &["password", "passwd", "passphrase", "passcode", "secret", "token", "credential", "authorization", "cookie"];
/// These count only as whole words: English ones, then "password" and "secret" in other languages.
static WHOLE_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let words = "otp totp pin pincode puk pwd pw pswd auth bearer jwt dsn psk cred mnemonic xprv nsec cvv cvc ssn iban \
                 cpf aadhaar dni contrasena contrasenia contrasenya senha motdepasse mdp parola parol haslo heslo \
                 jelszo lozinka sifre sifresi sandi matkhau secreto segredo segreto credenciale credenciai \
                 credenziali jeton kontonummer adgangskode";
    words.split(' ').collect()
});
/// What may follow a secret's name with no break, as in `passwordhash`.
const FORMS: &[&str] = &["value", "hash", "text", "json", "pem", "data", "id"];
const PAGING: &str = "page next continuation sync pagination paging";

/// Each noun names a secret after one of these words, apart or run together.
const QUALIFIED: &[(&str, &str)] = &[
    (
        "key",
        "api access private priv secret signing sign encryption encrypt decryption cipher crypto master license \
         licence ssh auth authentication account app application client consumer subscription service admin session \
         shared wallet deploy recovery activation hmac aes rsa gpg pgp tls ssl pass",
    ),
    (
        "code",
        "mfa fa tfa factor otp totp auth authenticator authentication verification verify security recovery backup \
         access sms reset activation unlock door gate alarm login pairing onetime pass card",
    ),
    ("url", CONNECTIONS),
    ("uri", CONNECTIONS),
    ("string", "connection conn connect"),
    ("str", "connection conn"),
    ("number", NUMBERED),
    ("num", NUMBERED),
    ("no", NUMBERED),
    ("card", "credit debit"),
    ("phrase", "pass seed recovery backup wallet"),
    ("word", "pass seed recovery"),
    ("seed", "wallet master totp otp"),
    ("answer", "security"),
    ("verifier", "code pkce"),
];
/// Their addresses carry a password, or work as one.
const CONNECTIONS: &str = "database db connection conn postgres postgresql pg mysql mongo mongodb redis amqp rabbitmq \
                           broker jdbc odbc smtp webhook hook signed presigned sas";
const NUMBERED: &str = "card cc account acct routing security passport insurance license licence tax";

/// German, Dutch and the Nordic languages join these to other words.
const GERMANIC: &[&str] = &[
    "passwort",
    "kennwort",
    "geheim",
    "zugangsdaten",
    "kartennummer",
    "wachtwoord",
    "losenord",
    "passord",
    "salasana",
];
/// Phrases of two words, in French, Spanish, Portuguese, Italian, German, Vietnamese and Indonesian.
const PHRASES: &[(&str, &str)] = &[
    ("de", "passe"),
    ("cle", "api privee secrete"),
    ("clave", "api privada secreta acceso"),
    ("chave", "api privada secreta acesso"),
    ("chiave", "api privata segreta"),
    ("palavra", "passe"),
    ("numero", "tarjeta cartao carta carte cuenta conta"),
    ("api", "schlussel schluessel sleutel anahtari"),
    ("privater", "schlussel schluessel"),
    ("mat", "khau"),
];
/// In other scripts a word is looked for anywhere, since they inflect it or write no spaces.
const OTHER_SCRIPTS: &str = "парол секрет токен κωδικοσ συνθηματικ مرور رمز گذرواژه סיסמ पासवर्ड পাসওয รหัสผ่าน \
    密码 密碼 口令 密钥 密鑰 秘钥 私钥 私鑰 金鑰 令牌 權杖 凭证 凭据 憑證 验证码 驗證碼 助记词 助記詞 身份证 身分證 卡号 卡號 \
    パスワード パスフレーズ 暗証 秘密鍵 シークレット トークン 認証コード カード番号 口座番号 マイナンバー \
    비밀번호 비번 암호 패스워드 비밀키 개인키 토큰 인증번호 카드번호 계좌번호 주민등록번호";

/// Whether `word` names a secret, where `before` is the word before it, or empty.
pub fn is_secret(before: &str, word: &str) -> bool {
    if !word.is_ascii() {
        return OTHER_SCRIPTS.split(' ').any(|secret| word.contains(secret))
            || before == "api" && is_among(word, "キー 키 ключ");
    }
    let noun = singular(FORMS.iter().find_map(|form| word.strip_suffix(form)).unwrap_or(word));
    let ends_with_noun = NOUNS.iter().any(|secret| noun.ends_with(secret));
    ends_with_noun && !follows(before, noun, PAGING, "token")
        || WHOLE_WORDS.contains(singular(word))
        || QUALIFIED.iter().any(|(second, firsts)| follows(before, noun, firsts, second))
        || follows(before, word, "tax taxpayer national", "id")
        || is_foreign(before, word)
}

fn is_foreign(before: &str, word: &str) -> bool {
    word.len() >= 6 && GERMANIC.iter().any(|stem| word.contains(stem))
        || PHRASES.iter().any(|(first, seconds)| before == *first && is_among(word, seconds))
}

/// Whether `word` is `second` after one of `firsts`, apart or run together.
fn follows(before: &str, word: &str, firsts: &str, second: &str) -> bool {
    match word.strip_suffix(second) {
        Some("") => is_among(before, firsts),
        Some(start) => firsts.split(' ').any(|first| start == first || first.len() > 2 && start.ends_with(first)),
        None => false,
    }
}

/// Whether a word is in a list with spaces between its words.
pub fn is_among(word: &str, list: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|listed| listed == word)
}

pub fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}
