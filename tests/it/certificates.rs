//! What lies inside the PEM blocks of a signing request and a trust bundle.

use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::report;

const AUTHORITY: &str = "\
-----BEGIN CERTIFICATE-----
MIHuMIGhoAMCAQICFACXK6Xb4KeGsz+jJ43sIH0KL3cuMAUGAytlcDANMQswCQYD
VQQDDAJjYTAeFw0yNzAxMDIwOTM2NDdaFw0zNjEyMzAwOTM2NDdaMA0xCzAJBgNV
BAMMAmNhMCowBQYDK2VwAyEAMBeBlo7FEnw6/k1UAnBOaSFzk3ZXA6uEDRqml3kI
aNejEzARMA8GA1UdEwEB/wQFMAMBAf8wBQYDK2VwA0EA6JDOgSZsCpUXLp9RA5uC
V2JSdKTPPSZ03Nn9zEfKL632k/Cq4G6BSYomW8FIU3nhBb+061rtYn0j8CCe2EzT
DQ==
-----END CERTIFICATE-----
";
const LEAF: &str = "\
-----BEGIN CERTIFICATE-----
MIHqMIGdoAMCAQICFCsv7mNUihPqIDPpHZbnb2iClSBoMAUGAytlcDAOMQwwCgYD
VQQDDAN3ZWIwHhcNMjcwMTAyMDkzNjQ3WhcNMzYxMjMwMDkzNjQ3WjAOMQwwCgYD
VQQDDAN3ZWIwKjAFBgMrZXADIQAwF4GWjsUSfDr+TVQCcE5pIXOTdlcDq4QNGqaX
eQho16MNMAswCQYDVR0TBAIwADAFBgMrZXADQQC09kusuIwYNyOQXnu8lQdzQYJF
G9w1n2CC6PTw0GY6N44IalyBZkpXfCV4G2mgL28Rn0b3qVoQ4A3qfaSkTHUM
-----END CERTIFICATE-----
";
const REQUEST: &str = "\
-----BEGIN CERTIFICATE REQUEST-----
MIGNMEECAQAwDjEMMAoGA1UEAwwDd2ViMCowBQYDK2VwAyEAMBeBlo7FEnw6/k1U
AnBOaSFzk3ZXA6uEDRqml3kIaNegADAFBgMrZXADQQBXUXHU8Lc5sC+IrJZNk9w4
UOwv8LTxt5cfDEqFmuCmh0VFU6FUgdjSydnVSav9PGWBsvSBAqPM20qivr6JENkO
-----END CERTIFICATE REQUEST-----
";

fn errors(version: &str, kind: &str, name: &str, spec: Value) -> Vec<String> {
    let api_version = format!("certificates.k8s.io/{version}");
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec});
    report(&object.to_string()).lines().filter(|line| line.contains(" error[")).map(Into::into).collect()
}

fn request(pem: &str) -> Vec<String> {
    let request = BASE64_STANDARD.encode(pem);
    let spec = json!({"request": request, "signerName": "example.com/a", "usages": ["client auth"]});
    errors("v1", "CertificateSigningRequest", "web", spec)
}

fn bundle(name: &str, signer: &str, pem: &str) -> Vec<String> {
    errors("v1beta1", "ClusterTrustBundle", name, json!({"signerName": signer, "trustBundle": pem}))
}

fn without_third_line(pem: &str) -> String {
    pem.replace(&format!("{}\n", pem.lines().nth(2).unwrap()), "")
}

#[track_caller]
fn assert_sole(errors: Vec<String>, words: &str) {
    assert!(matches!(&errors[..], [error] if error.contains(words)), "{errors:?}");
}

#[test]
fn a_request_must_be_whole() {
    assert_eq!(request(REQUEST), [""; 0]);
    assert_eq!(request(&REQUEST.replace("\n-----END", "\n\n-----END")), [""; 0]);
    assert_sole(request(&without_third_line(REQUEST)), "cut short");
    assert_sole(request(&LEAF.replace("CERTIFICATE", "CERTIFICATE REQUEST")), "no certificate request");
    assert_sole(request(LEAF), "must be a PEM block headed");
}

#[test]
fn a_bundle_holds_distinct_authorities() {
    let broken = "-----BEGIN CERTIFICATE-----\n?\n-----END CERTIFICATE-----\n";
    for accepted in [AUTHORITY.into(), format!("# Ours\n{AUTHORITY}"), format!("{broken}{AUTHORITY}")] {
        assert_eq!(bundle("roots", "", &accepted), [""; 0]);
    }
    for (pem, words) in [
        ("text".into(), "holds no certificate in PEM form"),
        (format!("{AUTHORITY}{LEAF}"), "block 2 is not the certificate of a CA"),
        (format!("{AUTHORITY}{REQUEST}"), "block 2 is not headed"),
        (AUTHORITY.repeat(2), "block 2 repeats block 1"),
        (AUTHORITY.replacen('\n', "\nOwner: us\n\n", 1), "has header lines"),
        (without_third_line(AUTHORITY), "block 1 is cut short"),
    ] {
        assert_sole(bundle("roots", "", &pem), words);
    }
}

#[test]
fn a_bundle_is_named_for_its_signer() {
    assert_eq!(bundle("example.com:a:roots", "example.com/a", AUTHORITY), [""; 0]);
    assert_sole(bundle("roots", "example.com/a", AUTHORITY), "must start with `example.com:a:`");
    assert_sole(bundle("example.com:a:Roots", "example.com/a", AUTHORITY), "a part after the signer");
    assert_sole(bundle("example.com:a:roots", "", AUTHORITY), "error[invalid-name]");
    assert_sole(bundle("example.com:a:roots", "example", AUTHORITY), "must be a domain and a name");
}
