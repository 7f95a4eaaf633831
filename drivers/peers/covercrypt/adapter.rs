//! The functions of ../common/abe.hpp, from Covercrypt with AES-256-GCM for the payload.

#[path = "../common/rust/foreign.rs"]
mod foreign;

use std::sync::LazyLock;

use cosmian_cover_crypt::traits::PkeAc;
use cosmian_cover_crypt::{
    AccessPolicy, Covercrypt, EncryptionHint, MasterPublicKey, MasterSecretKey, QualifiedAttribute, UserSecretKey, XEnc,
};
use cosmian_crypto_core::Aes256Gcm;
use cosmian_crypto_core::bytes_ser_de::Serializable;
use foreign::{Arguments, Outcome, made, master_keys, unknown};

type Ciphertext = (XEnc, Vec<u8>);

static SCHEME: LazyLock<Covercrypt> = LazyLock::new(Covercrypt::default);

/// The universe is the mode, and then a line for each attribute.
fn setup(universe: &str) -> Outcome {
    let mut lines = universe.lines();
    let mode = if lines.next() == Some("hybrid") { EncryptionHint::Hybridized } else { EncryptionHint::Classic };
    let (mut msk, _) = SCHEME.setup()?;
    for line in lines {
        let attribute = QualifiedAttribute::try_from(line)?;
        if !msk.access_structure.dimensions().any(|known| known == attribute.dimension) {
            msk.access_structure.add_anarchy(attribute.dimension.clone())?;
        }
        msk.access_structure.add_attribute(attribute, mode, None)?;
    }
    master_keys(SCHEME.update_msk(&mut msk)?, msk)
}

fn store<T: Serializable<Error: 'static> + 'static>(arguments: &Arguments) -> Outcome {
    made(std::mem::take(&mut *arguments.get::<T>(0).serialize()?))
}

fn load<T: Serializable<Error: 'static> + 'static>(arguments: &Arguments) -> Outcome {
    made(T::deserialize(arguments.bytes(0))?)
}

fn call(function: &str, arguments: &mut Arguments) -> Outcome {
    match function {
        "setup" => setup(arguments.text(0)),
        "keygen" => {
            let attributes = AccessPolicy::parse(arguments.text(1))?;
            made(SCHEME.generate_user_secret_key(arguments.get_mut(0), &attributes)?)
        }
        "encrypt" => {
            let policy = AccessPolicy::parse(arguments.text(1))?;
            made(PkeAc::<32, 12, 16, Aes256Gcm>::encrypt(&*SCHEME, arguments.get(0), &policy, arguments.bytes(2))?)
        }
        "decrypt" => {
            let payload = PkeAc::<32, 12, 16, Aes256Gcm>::decrypt(&*SCHEME, arguments.get(0), arguments.get(1))?;
            made(std::mem::take(&mut *payload.ok_or("the key does not fit")?))
        }
        "store_public_key" => store::<MasterPublicKey>(arguments),
        "store_secret_key" => store::<MasterSecretKey>(arguments),
        "store_function_key" => store::<UserSecretKey>(arguments),
        "store_ciphertext" => store::<Ciphertext>(arguments),
        "load_public_key" => load::<MasterPublicKey>(arguments),
        "load_secret_key" => load::<MasterSecretKey>(arguments),
        "load_function_key" => load::<UserSecretKey>(arguments),
        "load_ciphertext" => load::<Ciphertext>(arguments),
        _ => unknown(function),
    }
}
