//! An entry in the action cache of a server that speaks the Remote Execution API.
//!
//! Such a cache holds only the results of actions. So an entry is the one output file of an action
//! that is never run, and whose command is the entry's name.

use std::time::Duration;

use bazel_remote_apis::build::bazel::remote::execution::v2::action_cache_client::ActionCacheClient;
use bazel_remote_apis::build::bazel::remote::execution::v2::{
    Action, ActionResult, Command, Digest, Directory, GetActionResultRequest, OutputFile,
    UpdateActionResultRequest,
};
use tonic::Code;

use super::Backend;
use super::errors::{Kind, RequestError};
use crate::farm::Login;
use crate::farm::blobs::{self, Blobs};
use crate::farm::connection::{Connection, Fault};

const FILE: &str = "entry";

pub struct ActionCache {
    connection: Connection,
    timeout: Duration,
}

impl ActionCache {
    pub fn new(address: &str, timeout: Duration) -> Result<Self, String> {
        let connection =
            Connection::new("SHADER_CACHE_REMOTE", address, Login::for_cache(address)?, 1)?;
        Ok(Self { connection, timeout })
    }

    fn wait<T>(&self, calls: impl Future<Output = Result<T, Fault>>) -> Result<T, RequestError> {
        let timed = async { tokio::time::timeout(self.timeout, calls).await };
        let late = |_| RequestError::new(Kind::Outage, "it did not answer in time");
        self.connection.runtime.block_on(timed).map_err(late)?.map_err(|Fault { reason, code }| {
            let kind = match code {
                Code::Unavailable | Code::ResourceExhausted | Code::Aborted => {
                    Kind::Passing(Duration::ZERO)
                }
                _ => Kind::Refusal,
            };
            RequestError::new(kind, reason)
        })
    }
}

fn action(name: &str, blobs: &mut Blobs) -> Option<Digest> {
    let (arguments, output_paths) = (vec!["shader-build".into(), name.into()], vec![FILE.into()]);
    let action = Action {
        command_digest: blobs.add_message(&Command {
            arguments,
            output_paths,
            ..Default::default()
        }),
        input_root_digest: blobs.add_message(&Directory::default()),
        ..Default::default()
    };
    blobs.add_message(&action)
}

impl Backend for ActionCache {
    fn name(&self) -> &str {
        &self.connection.name
    }

    fn get(&self, name: &str) -> Result<Option<Vec<u8>>, RequestError> {
        let connection = &self.connection;
        let request = connection.request(GetActionResultRequest {
            instance_name: connection.instance.clone(),
            action_digest: action(name, &mut Blobs::default()),
            inline_output_files: vec![FILE.into()],
            ..Default::default()
        });
        let fetch = async {
            let result =
                ActionCacheClient::new(connection.channel()).get_action_result(request).await?;
            Ok(blobs::download(connection, result.into_inner().output_files).await?.remove(FILE))
        };
        self.wait(async {
            fetch
                .await
                .or_else(|it: Fault| if it.code == Code::NotFound { Ok(None) } else { Err(it) })
        })
    }

    fn put(&self, name: &str, body: &[u8]) -> Result<(), RequestError> {
        let (connection, mut blobs) = (&self.connection, Blobs::default());
        let file =
            OutputFile { path: FILE.into(), digest: blobs.add(body.into()), ..Default::default() };
        let request = connection.request(UpdateActionResultRequest {
            instance_name: connection.instance.clone(),
            action_digest: action(name, &mut blobs),
            action_result: Some(ActionResult { output_files: vec![file], ..Default::default() }),
            ..Default::default()
        });
        self.wait(async {
            blobs.upload(connection).await?;
            ActionCacheClient::new(connection.channel()).update_action_result(request).await?;
            Ok(())
        })
    }
}
