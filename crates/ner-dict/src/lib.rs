//! Gene and disease recognition and linking.
