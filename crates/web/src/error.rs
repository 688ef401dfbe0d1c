//! An error as a status and a sentence for the person.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use querent_answering::Error;

pub struct HttpError(pub StatusCode, pub String);

impl From<Error> for HttpError {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Rule(_) => StatusCode::CONFLICT,
            Error::NoFile(_)
            | Error::ImageUnreadable { .. }
            | Error::ImageRefused { .. }
            | Error::RefusedThere(_)
            | Error::SecretValue(_)
            | Error::EnvFile(_) => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self(status, error.to_string())
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
