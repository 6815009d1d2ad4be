//! What serves as a pose.

use jostle::{Pose, Pose3, WidePose, WidePose3};
use mint::{Point2, Point3, Quaternion, Vector2, Vector3};

macro_rules! serves_as {
    ($pose:ty: $($position:ty),+; $turn:ty) => {
        $(implements! { $pose: From<$position> + From<($position, $turn)> })+
    };
}

serves_as!(Pose: [f32; 2], Vector2<f32>, Point2<f32>; f32);
serves_as!(WidePose: [f64; 2], Vector2<f64>, Point2<f64>; f32);
serves_as!(Pose3: [f32; 3]; [f32; 4]);
serves_as!(WidePose3: [f64; 3]; [f32; 4]);
serves_as!(Pose3: Vector3<f32>, Point3<f32>; Quaternion<f32>);
serves_as!(WidePose3: Vector3<f64>, Point3<f64>; Quaternion<f32>);

implements! { jostle::Vec2: From<Vector2<f32>> + Into<Vector2<f32>> }
