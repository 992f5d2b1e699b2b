#include "decima/models/skeleton.h"

#include "base/memory.h"
#include "decima/models/transforms.h"

struct binding {
    bool is_known;
    struct transform inverse_bind;
};

static void read_bindings(struct value mesh, struct binding *bindings, size_t count)
{
    struct value field = value_field(mesh, "SkinnedMeshBoneBindings");
    struct value source =
        field.type ? value_target(field) : value_follow(mesh, "SkinnedMeshJointBindings");
    struct value_list joints = value_list(source, "JointIndexList");
    struct value_list matrices = value_list(source, "InverseBindMatrices");
    for (struct value joint, matrix;
         value_next(&joints, &joint) && value_next(&matrices, &matrix);) {
        uint64_t number = (uint64_t)value_integer(joint, NULL);
        if (number >= count)
            value_fail(source, "it binds a joint that the skeleton lacks");
        else if (!bindings[number].is_known)
            bindings[number] = (struct binding){true, transform_of_value(matrix)};
    }
}

/* `first` is the number of its skeleton's first bone. */
static void add_joint(struct model *model, struct value joint, const struct binding *binding,
                      size_t first)
{
    int64_t parent = value_integer(joint, "ParentIndex");
    if (parent >= (int64_t)(model->bone_count - first)) {
        value_fail(joint, "a joint comes before its parent");
        return;
    }
    struct bone bone = {value_string(joint, "Name"),
                        parent < 0 ? NONE : (int32_t)first + (int32_t)parent, identity_pose};
    struct transform to_parent =
        parent < 0 ? identity_transform : transform_invert(&model->bones[bone.parent].world);
    bone.inverse_bind = binding->is_known ? binding->inverse_bind : to_parent;
    if (binding->is_known) {
        struct transform world = transform_invert(&bone.inverse_bind);
        struct transform local = transform_multiply(&to_parent, &world);
        bone.pose = pose_of_transform(&local);
    } else {
        model_note(model,
                   "joints that no mesh binds have no stored place, and lie at their parents");
    }
    if (joint.walk->error->code == 0)
        model_add_bone(model, &bone, joint.walk->error);
}

/* Adds the first part's. */
static void add_skeleton(struct model *model, struct part *parts, size_t count)
{
    struct value skeleton = parts->skeleton;
    struct error *error = skeleton.walk->error;
    struct value_list joints = value_list(skeleton, "Joints");
    struct skin skin = {.first_bone = (uint32_t)model->bone_count,
                        .bone_count = (uint32_t)MIN(joints.left, MAX_BONES + 1),
                        .implies_first_weight = true};
    SCOPED_FREE struct binding *bindings =
        memory_zeroed_or_error(skin.bone_count, sizeof *bindings, error);
    for (size_t i = 0; i < count && error->code == 0; i++) {
        if (parts[i].skeleton.type && parts[i].skeleton.object == skeleton.object)
            read_bindings(parts[i].mesh, bindings, skin.bone_count);
    }
    struct value joint;
    for (size_t i = 0; i < skin.bone_count && value_next(&joints, &joint); i++)
        add_joint(model, joint, &bindings[i], skin.first_bone);
    if (error->code != 0)
        model->bone_count = skin.first_bone;
    for (size_t i = 0; i < count && error->code == 0; i++) {
        if (parts[i].skeleton.type && parts[i].skeleton.object == skeleton.object)
            parts[i].skin = skin;
    }
}

void skeleton_add_all(struct model *model, struct part *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        parts[i].skeleton = value_follow(parts[i].mesh, "Skeleton");
        model_note_error(model, "a mesh has no skin", parts[i].mesh.walk->error);
    }
    for (size_t i = 0; i < count; i++) {
        if (parts[i].skeleton.type && parts[i].skin.bone_count == 0)
            add_skeleton(model, parts + i, count - i);
        model_note_error(model, "a mesh has no skin", parts[i].mesh.walk->error);
    }
}
