//! The calls that take one action to a worker and its result back.

use std::sync::Arc;
use std::time::Duration;

use bazel_remote_apis::build::bazel::remote::execution::v2::execution_client::ExecutionClient;
use bazel_remote_apis::build::bazel::remote::execution::v2::{
    ActionResult, Digest, ExecuteRequest, ExecuteResponse, WaitExecutionRequest,
};
use bazel_remote_apis::google::longrunning::operation;
use bazel_remote_apis::google::protobuf::Timestamp;
use prost::Message;
use shader_build::session::plumbing::Finished;

use super::action::{self, Run};
use super::blobs::{self, Blobs};
use super::connection::{Connection, Fault};
use super::settings::Settings;

/// Before asking again, when a server has ended the stream of an action that is still under way.
const PAUSE: Duration = Duration::from_millis(200);

pub struct Answer {
    /// For each run.
    pub finished: Vec<Finished>,
    /// How long the worker ran the script, if it says.
    pub work: Option<Duration>,
}

/// It may never end, so the queue keeps the time.
pub async fn execute(
    connection: &Connection,
    settings: &Settings,
    runs: &[Arc<Run>],
) -> Result<Answer, Fault> {
    let mut inputs = Blobs::default();
    let action = action::build(runs, settings, &mut inputs);
    inputs.upload(connection).await?;
    let result = result_of(connection, action).await?;
    let files = blobs::download(connection, result.output_files).await?;
    let seconds = |it: Timestamp| it.seconds as f64 + f64::from(it.nanos) / 1e9;
    let work = result.execution_metadata.and_then(|it| {
        let span =
            seconds(it.execution_completed_timestamp?) - seconds(it.execution_start_timestamp?);
        Duration::try_from_secs_f64(span).ok()
    });
    Ok(Answer { finished: action::read(runs, result.exit_code, files)?, work })
}

async fn result_of(connection: &Connection, action: Option<Digest>) -> Result<ActionResult, Fault> {
    let mut client = ExecutionClient::new(connection.channel());
    let request = connection.request(ExecuteRequest {
        instance_name: connection.instance.clone(),
        skip_cache_lookup: true,
        action_digest: action,
        ..Default::default()
    });
    let (mut updates, mut name) = (client.execute(request).await?.into_inner(), None);
    let unreadable = || Fault::new("its answer could not be read");
    loop {
        let Some(update) = updates.message().await? else {
            tokio::time::sleep(PAUSE).await;
            let request = WaitExecutionRequest { name: name.take().ok_or_else(unreadable)? };
            updates = client.wait_execution(connection.request(request)).await?.into_inner();
            continue;
        };
        let update = connection.received(update);
        match update.result {
            _ if !update.done => name = Some(update.name),
            Some(operation::Result::Response(any)) => {
                let response = ExecuteResponse::decode(&any.value[..]).map_err(|_| unreadable())?;
                Fault::check(response.status.map_or(0, |it| it.code))?;
                return response.result.ok_or_else(unreadable);
            }
            Some(operation::Result::Error(status)) => {
                return Fault::check(status.code).and_then(|()| Err(unreadable()));
            }
            None => return Err(unreadable()),
        }
    }
}
