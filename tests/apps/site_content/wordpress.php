<?php
// Installs WordPress and writes its content. The arguments are its folder, the password and a count of posts.
[, $root, $password, $piers] = $argv;
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = 'blog.test';
function wp_new_blog_notification() {}
require "$root/wp-load.php";
require "$root/wp-admin/includes/upgrade.php";
// The installer would ask its own address whether pretty links work.
add_filter('pre_http_request', fn() => new WP_Error('offline'));
wp_install('Town blog', 'tester', 'tester@example.com', true, '', $password);
update_option('gmt_offset', 2);
update_option('show_avatars', 0);
wp_set_current_user(1);

function post($title, $content, $more = []) {
    return wp_insert_post($more + ['post_title' => $title, 'post_content' => $content, 'post_status' => 'publish']);
}

$id = post('Harbour & town', '<p>A town.</p>', ['import_id' => 500, 'post_name' => 'harbour']);
wp_update_post(['ID' => $id, 'post_content' => '<p>A town with ten shops.</p>']);
wp_update_post(['ID' => $id, 'post_content' => '<p>A town with <b>ten</b> shops.</p><h2>History</h2><p>Old.</p>']);
wp_set_post_tags($id, 'sea');
$comment = ['comment_post_ID' => $id, 'comment_author' => 'Ada'];
$first = wp_insert_comment($comment + ['comment_content' => 'Which shops?', 'comment_date' => '2024-01-01 10:00:00']);
wp_insert_comment($comment + ['comment_content' => 'Nice town.', 'comment_date' => '2024-01-02 10:00:00']);
wp_insert_comment($comment + ['comment_content' => 'Bakers.', 'comment_date' => '2024-01-03 10:00:00', 'comment_parent' => $first]);

$category = wp_insert_term('Piers', 'category')['term_id'];
foreach (range(1, $piers) as $n) {
    $day = gmdate('Y-m-d 12:00:00', strtotime("2023-01-01 +$n days"));
    post("Pier $n", "<p>A pier of the harbour, with $n berths.</p>", ['post_date' => $day, 'post_category' => [$category]]);
}
post('Harbour plans', '<p>A new crane.</p>', ['post_status' => 'draft', 'import_id' => 900]);
post('Harbour accounts', '<p>In the red.</p>', ['post_password' => 'x', 'import_id' => 901, 'post_date' => '2022-01-01 12:00:00']);
post('About the harbour', '<p>It is small.</p>', ['post_type' => 'page', 'post_name' => 'about', 'import_id' => 902]);
