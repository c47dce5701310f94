//! The words that name a secret, as [patterns](crate::record::Pattern) in lower case and without accents.

use std::sync::LazyLock;

use Secrecy::{AtEnd, Harmless, InName, Secret};

use crate::names::singular;
use crate::record::{Name, Pattern, has};

#[derive(Clone, Copy, PartialEq)]
enum Secrecy {
    /// A secret wherever it stands: in a name, in prose, in a tool's name or as a label in an answer. So is its
    /// plural, and the word with one of the [`FORMS`] joined on.
    Secret,
    /// A secret in the name of an argument or a member. Elsewhere it is mostly something else.
    InName,
    /// A secret only where it ends such a name.
    AtEnd,
    /// No secret, though a later row would make it one.
    Harmless,
}

/// For each word, the first row that matches decides.
#[rustfmt::skip]
const WORDS: &[(&str, Secrecy)] = &[
    // Paging cursors.
    ("(page next continuation sync pagination paging)+tokens?", Harmless),
    // `pwd`, `pass`, `tokens` and `pins` have harmless meanings too, so they need an owner or an argument's name.
    ("(db database user admin root smtp mysql redis ftp proxy) (pwd pass)", Secret),
    ("(pwd oldpwd auth pins tokens)", InName),
    // No harmless word ends in these, so they also count as suffixes, as in `accesstoken` or a German compound.
    ("*(password passwd pwd pswd passfrase passphrase passcode secret token credential authorization cookie passwort \
      passworter kennwort geheimni geheimzahl zugangsdaten kartennummer kontonummer wachtwoord losenord zugangscode \
      kreditkarte versicherungsnummer steuernummer ausweisnummer passord adgangskode salasana)", Secret),
    // Harmless words do end in these (`spin`), so they count only alone or after an owner.
    ("(otp totp pin pincode puk pw auth bearer jwt dsn psk cred mnemonic xprv nsec wif cvv cvc), (user admin root db \
      login old new current card credit sim atm bank account device master bind security wallet sms email smtp \
      wifi)+(pin pw otp cvv cvc)", Secret),
    // Keys, and what they are made from.
    ("(api access private priv secret signing sign encryption encrypt decryption cipher crypto master license licence \
      ssh auth authentication account app application client consumer subscription service admin session shared \
      wallet deploy recovery activation hmac aes rsa gpg pgp tls ssl pass)+key, (private priv secret signing)+jwk, \
      (private priv)+pem, id+(rsa dsa ecdsa), (key signing)+material, (pass seed recovery backup wallet)+phrase, \
      (pass seed recovery)+word, (wallet master totp otp)+seed", Secret),
    // Proofs of identity.
    ("(mfa fa tfa factor otp totp auth oauth authenticator authentication verification verify security recovery \
      backup access sms reset activation unlock door gate alarm login pairing onetime pass card sort bestatigungs \
      bestaetigungs sicherheits verifizierungs einmal verificatie)+code, security+answer, maiden+name, \
      (client saml)+assertion, (code pkce)+verifier", Secret),
    // Addresses that carry a password, or work as one.
    ("(database db connection conn postgres postgresql pg mysql mongo mongodb redis amqp rabbitmq broker jdbc odbc \
      smtp webhook hook signed presigned sas)+(url uri), (connection conn connect)+string, (connection conn)+str",
      Secret),
    // Cards, accounts and official numbers.
    ("(ssn iban cpf aadhaar aadhar dni ccn bsn nif pesel snil personnummer), (credit debit)+card, bank+account, \
      (card cc pan account acct routing security passport insurance license licence tax medicare nhs)+(number num no), \
      (tax taxpayer national steuer)+id, (driver drivers driving)+license", Secret),
    // The commonest of all those in other languages.
    ("(contrasena contrasenia contrasenya senha motdepasse mdp parola parol haslo heslo jelszo lozinka sifre sifresi \
      sandi matkhau secreto segredo segreto credenciale credenciai credenziali jeton), (de palavra) passe, mat khau, \
      (cle clave chave chiave) (api privee secrete privada secreta privata segreta acceso acesso pix), \
      api (sleutel anahtari), (api geheim geheimer privat privater zugriffs zugangs lizenz signatur \
      sicherheits)+(schlussel schluessel), (codigo code codice) (verificacion verificacao verification verifica \
      seguridad seguranca securite sicurezza acceso acesso acce accesso autenticacion autenticacao recuperacion \
      confidentiel fiscale), numero (tarjeta cartao carta carte cuenta conta conto compte), (tarjeta cartao carta \
      carte cuenta conta) (credito debito credit bancaire bancaria)", Secret),
    // Other scripts inflect their words, or write no spaces.
    ("*(парол секрет токен пинкод снилс κωδικοσ συνθηματικ مرور رمز گذرواژه סיסמ पासवर्ड পাসওয รหัสผ่าน 密码 密碼 口令 \
      密钥 密鑰 秘钥 私钥 私鑰 金鑰 密匙 令牌 權杖 凭证 凭据 憑證 验证码 驗證碼 助记词 助記詞 身份证 身分證 卡号 卡號 \
      银行账 银行帐 銀行帳 銀行賬 银行卡 社保号 护照号 護照號 安全码 授权码 クレジットカード パスワード パスフレーズ 暗証 \
      秘密鍵 シークレット トークン 認証コード カード番号 口座番号 マイナンバー 여권번호 보안코드 비밀번호 비번 암호 \
      패스워드 비밀키 개인키 토큰 인증번호 카드번호 계좌번호 주민등록번호)*", Secret),
    // Russian for "keyword" starts as "key" does.
    ("ключев*", Harmless),
    ("(закр приватн личн api)* ключ*, ключ* (доступ шифр подпис)*, ключ* api, api* (キー 키)*, (пин пін)* код*, \
      номер* (карт счет рахун паспорт)*, (банковск кредитн)* (карт счет)*, \
      код* (подтвержд підтвердж доступ безопасн верифик)*", Secret),

    // Names lose their digits, so `fa` is `2fa` and `id ed` is `id_ed25519`.
    ("(pat webhook salt keystore passport clave csrf hmac nino mfa tfa pfx pkcs)s?$, ^(fa sin tan pan)s?$, \
      (two user) fas?$, id eds?$, sks?$ & !^sks?$, jwk$ & !(public pub)s?, one+times? & codes?$, socials? & security$, \
      service+accounts? & (json info)$", AtEnd),
    // `pass` means a password, except in `boarding_pass`, `first_pass`, `bypass` and the like.
    ("*pass$ & !(first second third last single multi two one per must should is did all boarding day season ski bus \
      rail gate guest mountain render compiler high low band by) pass$ & !(bypass compass overpass underpass surpass \
      trespass encompass multipass renderpass highpass lowpass bandpass)$", AtEnd),
    // No list has every service, so any `…_key` is a secret unless the word before it names data.
    ("keys?$ & !^keys?$ & !(a action aggregation answer archive argument arrow article artifact asset attachment \
      attribute axis batch bibtex blob block board branch bucket build business by cache calendar campaign case \
      category cell channel chart child chunk citation cite city cohort collection color column command comment \
      company component composite config confluence contact content context correlation country currency current \
      customer dashboard data dataset date dedup dedupe deduplication dict dimension directory doc document domain \
      edge employee end endpoint entity entry epic event experiment external fact feature field file filename filter \
      first flag folder foreign form fragment from graph group grouping hash hot icon id idempotency image index inner \
      input internal invoice issue item jira job join json keyboard kv label language last layer layout ledger left \
      link list locale lock lookup major map match media member memory merge message meta metadata method metric minor \
      model modifier module music musical mutex n name namespace natural nested new next node note object old option \
      order output package page panel param parameter parent partition path payment period permission person pivot \
      plan policy post preference prefix press previous primary product project prompt property pub public publishable \
      query question queue range record redis ref reference region relation release repo report repository resource \
      right route routing row rule run s scale schema search section segment selected sequence series set setting \
      shard sheet shortcut site sku slot slug sonar song sort sorting source space special sprint start state status \
      step story string style sub surrogate symbol tab table tag target task team template test text the theme thread \
      ticker ticket time title to top topic transaction translation tree type unique value variable variant version \
      video view widget workflow workspace x y yaml zone zotero)s? keys?$", AtEnd),
];

/// What may follow a secret's name with no break, as in `passwordhash`.
const FORMS: &[&str] = &["value", "hash", "text", "json", "pem", "data", "id"];

/// The commonest non-ASCII words above, as answers spell them. Folding the case and accents of an answer is too slow.
const UNFOLDED: &[&str] =
    &["ontraseña", "ароль", "密码", "密碼", "密钥", "令牌", "验证码", "パスワード", "トークン", "비밀번호", "مرور"];

static ROWS: LazyLock<Vec<(Pattern, Secrecy)>> =
    LazyLock::new(|| WORDS.iter().map(|(pattern, secrecy)| (Pattern::new(pattern), *secrecy)).collect());

/// How secret `word` is. `before` is the word before it, or empty.
fn secrecy(before: &str, word: &str) -> Secrecy {
    let rows = || ROWS.iter().take_while(|(_, secrecy)| *secrecy != AtEnd);
    let of = |word| rows().find(|(pattern, _)| pattern.matches_at(before, word)).map(|(_, secrecy)| *secrecy);
    let unformed = FORMS.iter().find_map(|form| word.strip_suffix(form));
    let mut stems =
        [Some(word), unformed].into_iter().flatten().map(singular).filter(|stem| !["", word].contains(stem));
    let is_secret = |stem| of(stem).is_some_and(|secrecy| secrecy != Harmless);
    of(word).or_else(|| stems.any(is_secret).then_some(Secret)).unwrap_or(Harmless)
}

/// Whether a word means a secret in any context, including prose, a tool's name and a label in an answer.
pub fn is_plainly_secret(before: &str, word: &str) -> bool {
    secrecy(before, word) == Secret
}

/// Whether a name mentions a secret anywhere, as `password_hint` does.
pub fn is_secret(name: &Name) -> bool {
    // Italian for "keyword" starts with the word for "password".
    let mentions_one = name.pairs().chain(linked_pairs(name)).any(|(before, word)| secrecy(before, word) != Harmless);
    mentions_one && !has!(name, "^parola chiave$") || matches_at_end(name)
}

/// Whether a name ends in a secret, and so stands for the secret itself: `api_key`, but not `api_key_type`.
pub fn is_secret_itself(name: &Name) -> bool {
    let last = name.pairs().take(without_format(name).len()).last();
    last.is_some_and(|(before, word)| secrecy(before, word) != Harmless) || matches_at_end(name)
}

fn matches_at_end(name: &Name) -> bool {
    let words = without_format(name);
    // Spanish for "keyword" ends with the word for "password".
    ROWS.iter().any(|(pattern, secrecy)| *secrecy == AtEnd && pattern.matches(words)) && !has!(name, "^palabra+clave$")
}

/// `private_key` for `private_key_base64`.
fn without_format(words: &[String]) -> &[String] {
    let formats = words.rchunks(1).take_while(|word| has!(word, "(value hex base pem data plain plaintext)"));
    &words[..words.len() - formats.count()]
}

/// `codigo verificacion` for `código de verificación`.
pub fn linked_pairs(name: &[String]) -> impl Iterator<Item = (&str, &str)> {
    let linked = name.windows(3).filter(|three| has!(three[1..2], "(de di da do del d)"));
    linked.map(|three| (three[0].as_str(), three[2].as_str()))
}

/// Whether text ends in a word for a secret that has letters beyond ASCII.
pub fn ends_in_other_secret(text: &[u8]) -> bool {
    UNFOLDED.iter().any(|label| text.ends_with(label.as_bytes()))
}
