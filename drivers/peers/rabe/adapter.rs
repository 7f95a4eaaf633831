//! The functions of ../common/abe.hpp, from rabe's AC17. Borsh is the shorter of its two stored forms.

#[path = "../common/rust/foreign.rs"]
mod foreign;

use borsh::{BorshDeserialize, BorshSerialize};
use foreign::{Arguments, Outcome, made, master_keys, unknown};
use rabe::error::RabeError;
use rabe::schemes::ac17::{self, Ac17CpCiphertext, Ac17CpSecretKey, Ac17MasterKey, Ac17PublicKey};
use rabe::utils::policy::pest::PolicyLanguage;

fn outcome<T: 'static>(result: Result<T, RabeError>) -> Outcome {
    made(result.map_err(|error| error.to_string())?)
}

fn store<T: BorshSerialize + 'static>(arguments: &Arguments) -> Outcome {
    made(borsh::to_vec(arguments.get::<T>(0))?)
}

fn load<T: BorshDeserialize + 'static>(arguments: &Arguments) -> Outcome {
    made(borsh::from_slice::<T>(arguments.bytes(0))?)
}

fn call(function: &str, arguments: &mut Arguments) -> Outcome {
    match function {
        "setup" => {
            let (mpk, msk) = ac17::setup();
            master_keys(mpk, msk)
        }
        "keygen" => outcome(ac17::cp_keygen(arguments.get(0), &arguments.text(1).lines().collect::<Vec<_>>())),
        "encrypt" => {
            let language = PolicyLanguage::HumanPolicy;
            outcome(ac17::cp_encrypt(arguments.get(0), arguments.text(1), arguments.bytes(2), language))
        }
        "decrypt" => outcome(ac17::cp_decrypt(arguments.get(0), arguments.get(1))),
        "store_public_key" => store::<Ac17PublicKey>(arguments),
        "store_secret_key" => store::<Ac17MasterKey>(arguments),
        "store_function_key" => store::<Ac17CpSecretKey>(arguments),
        "store_ciphertext" => store::<Ac17CpCiphertext>(arguments),
        "load_public_key" => load::<Ac17PublicKey>(arguments),
        "load_secret_key" => load::<Ac17MasterKey>(arguments),
        "load_function_key" => load::<Ac17CpSecretKey>(arguments),
        "load_ciphertext" => load::<Ac17CpCiphertext>(arguments),
        _ => unknown(function),
    }
}
